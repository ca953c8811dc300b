import type { VNode } from 'preact';
import { map } from '../model/open-map.js';
import { BakePanel } from './bake-panel.js';
import { CurlBox } from './curl-box.js';
import { DropZone } from './drop-zone.js';
import { FeaturePanel } from './feature-panel.js';
import { Header } from './header.js';
import { KeyDialog } from './key-dialog.js';
import { MapView } from './map-view.js';
import { QuestionPanel } from './question-panel.js';
import { Toolbar } from './toolbar.js';
import { TravellerPanel } from './traveller-panel.js';
import { UploadDialog } from './upload-dialog.js';

export function Page(): VNode {
  const shown = map.value;
  return (
    <>
      <Header />
      <main class={shown ? 'workspace' : 'workspace empty'}>
        <Toolbar />
        <MapView />
        {shown && (
          <div class="panels">
            <QuestionPanel />
            <TravellerPanel map={shown} />
            <FeaturePanel />
            <BakePanel map={shown} />
          </div>
        )}
        <CurlBox />
      </main>
      <DropZone />
      <UploadDialog />
      <KeyDialog />
    </>
  );
}
