"""The UCI subprocess pool, and the plan of what to search how deeply."""
