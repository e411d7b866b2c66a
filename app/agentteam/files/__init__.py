"""Files in messages: uploads, downloads, and freeing their bytes."""
