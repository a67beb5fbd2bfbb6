"""Which of two sources is cited first, when they differ in one factor."""
