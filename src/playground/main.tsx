import { render } from 'preact';
import { openFirstMap } from './model/library.js';
import { attempt } from './model/notice.js';
import { Page } from './panels/page.js';

render(<Page />, document.body);
attempt(openFirstMap);
