import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react(), tailwindcss()],
  build: { outDir: "../api/static", emptyOutDir: true, chunkSizeWarningLimit: 780 },
  // The API checks Origin against Host, so the proxy must leave both as they are.
  server: { proxy: { "/api/": { target: "http://127.0.0.1:8000", changeOrigin: false } } },
});
