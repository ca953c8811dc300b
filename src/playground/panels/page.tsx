import type { VNode } from 'preact';
import { expected } from '../model/writes.js';
import { BakePanel } from './bake-panel.js';
import { CurlBox } from './curl-box.js';
import { FeaturePanel } from './feature-panel.js';
import { DropZone } from './file-inputs.js';
import { Header } from './header.js';
import { KeyDialog } from './key-dialog.js';
import { MapView } from './map-view.js';
import { PlaceDialog, PlacePanel } from './place-panel.js';
import { QuestionPanel } from './question-panel.js';
import { DirectionsPanel } from './site-panels.js';
import { Toolbar } from './toolbar.js';
import { TravellerPanel } from './traveller-panel.js';
import { UploadDialog } from './upload-dialog.js';

export function Page(): VNode {
  const shown = expected.value?.map;
  return (
    <>
      <Header />
      <main class={shown ? 'workspace' : 'workspace empty'}>
        <Toolbar />
        <MapView />
        {shown && (
          <div class="panels">
            <QuestionPanel />
            <DirectionsPanel />
            <PlacePanel />
            <TravellerPanel map={shown} />
            <FeaturePanel />
            <BakePanel map={shown} />
          </div>
        )}
        <CurlBox />
      </main>
      <DropZone />
      <UploadDialog />
      <PlaceDialog />
      <KeyDialog />
    </>
  );
}
