// Vite 6's development server would otherwise move the package's code away from its WebAssembly. Vite 8 needs nothing.
export default { optimizeDeps: { exclude: ['@orrery/client'] } };
