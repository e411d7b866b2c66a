"""What keeps one caller from taking a whole process: rates, turns, buffers and the loop."""
