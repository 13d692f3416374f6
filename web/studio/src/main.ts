import { loadBillowTools } from 'billow/tools';
import { complain, reasonOf } from './messages';
import { Studio } from './studio';

addEventListener('error', ({ message }) => complain('fault', `Something went wrong: ${message}`));
addEventListener('unhandledrejection', ({ reason }) => complain('fault', `Something went wrong: ${reasonOf(reason)}`));

try {
  new Studio(await loadBillowTools());
} catch (failure) {
  complain('fault', `The studio needs WebGL 2 and WebAssembly with SIMD, and could not start: ${reasonOf(failure)}`);
}
