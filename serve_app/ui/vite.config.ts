import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../page",
    emptyOutDir: true,
    // Libraries say "use client", which matters only where React renders on a server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
