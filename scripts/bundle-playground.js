import { build } from 'esbuild';

await build({
  entryPoints: ['index.html', 'icon.svg', 'style.css', 'main.tsx'].map((file) => `src/playground/${file}`),
  outdir: 'dist/playground',
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['chrome111', 'firefox121', 'safari16.4'],
  // The pictures are those of Leaflet's style sheet, for controls that the page does not use.
  loader: { '.html': 'copy', '.svg': 'copy', '.png': 'empty' },
  logLevel: 'warning',
});
