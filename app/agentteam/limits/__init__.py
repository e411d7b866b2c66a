"""What keeps one caller from taking a whole process: rates, queues, buffers and the loop."""
