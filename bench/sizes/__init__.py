"""Every route, frame, SDK call and command, timed on a small workspace and on a large one."""
