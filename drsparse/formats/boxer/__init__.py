"""Boxer's XML and Prolog, in which the GMB and the PMB are released."""
