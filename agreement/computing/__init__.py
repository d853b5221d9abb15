"""Computing a report in steps that workers share. See "Background work" in docs/architecture.md."""
