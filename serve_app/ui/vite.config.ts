import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../page",
    emptyOutDir: true,
    chunkSizeWarningLimit: 600, // `make bench` holds the first load to its compressed size.
    // Libraries say "use client", which matters only where React renders on a server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
