// Vite's development server would otherwise move the package's code away from its WebAssembly and its worker.
export default { optimizeDeps: { exclude: ['@orrery/client'] } };
