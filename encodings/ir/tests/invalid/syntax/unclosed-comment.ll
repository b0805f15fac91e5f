/* a ; error: this comment is never closed
