"""XeGPU's layouts, memory views and hardware facts, independent of any IR or rule set."""
