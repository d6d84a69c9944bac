"""Everything that touches lmms-eval: the plug-in, the task class, the back ends and the runner."""
