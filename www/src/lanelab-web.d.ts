/** Loads the page's wasm and runs its `main`. wasm-bindgen writes the module. */
export default function start(): Promise<unknown>;
