"""For those who write lessons: the playthrough, the bad students and the answer key."""
