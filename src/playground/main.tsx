import { render } from 'preact';
import { followAddress } from './model/library.js';
import { keepMapFresh } from './model/live.js';
import { isSaving } from './model/writes.js';
import { Page } from './panels/page.js';

render(<Page />, document.body);
followAddress();
keepMapFresh();
addEventListener('beforeunload', (event) => isSaving.peek() && event.preventDefault());
