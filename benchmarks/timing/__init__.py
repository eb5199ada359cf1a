"""The time and peak memory of each command and public function. A module holds `CASES`."""
