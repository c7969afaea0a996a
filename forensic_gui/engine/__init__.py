"""The open case: its speech, jobs, intake, exports, stored results and their verification."""
