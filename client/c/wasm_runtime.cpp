// Stands in for two parts of libc++ that the WebAssembly module can never reach, and that would weigh on it.

// Its own prints a message, for which the module would have to import WASI's files.
extern "C" void trap_on_pure_virtual() asm("__cxa_pure_virtual");
void trap_on_pure_virtual() { __builtin_trap(); }

// std::to_chars brings in 100 KB of tables for the fixed format. The core asks only for the scientific one.
extern "C" void trap_on_fixed_format(void*, char*, char*, double, unsigned) asm("__wrap_" ORRERY_FIXED_FORMAT_SYMBOL);
void trap_on_fixed_format(void*, char*, char*, double, unsigned) { __builtin_trap(); }
