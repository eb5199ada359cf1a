"""Meanings as typed trees and as clauses, and the operations on them."""
