// The studio uses the package as it is built in ../dist, and its own files go to dist.
export default {
  base: './',
  worker: { format: 'es' },
  build: { target: 'es2022', assetsInlineLimit: 0, chunkSizeWarningLimit: 1000, reportCompressedSize: false },
};
