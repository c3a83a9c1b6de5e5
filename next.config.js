export default {
  poweredByHeader: false,
  // The build checks what the pages import; Google's large type files are left to `npm run typecheck`.
  typescript: { tsconfigPath: 'tsconfig.next.json' },
};
