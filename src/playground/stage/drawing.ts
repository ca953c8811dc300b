import { effect, type ReadonlySignal, signal } from '@preact/signals';
import { type Bounds, type Layer, type Map as Leaflet, layerGroup } from 'leaflet';
import type { Geometry } from '../model/geometry.js';
import { geometry } from '../model/open-map.js';

/** Keeps on the map the shapes that `draw` gives, drawing them anew when a signal that it read changes. */
export function keepDrawn(leaflet: Leaflet, draw: (grid: Geometry) => Layer[]): void {
  effect(() => {
    const group = layerGroup(geometry.value ? draw(geometry.value) : []).addTo(leaflet);
    return () => void group.remove();
  });
}

/** Leaflet's options for a shape that the style sheet colours, and that lets clicks through to the map. */
export function styled(className: string): { className: string; interactive: false } {
  return { className, interactive: false };
}

/** The pixels in view, which change with each pan and zoom. */
export function viewOf(leaflet: Leaflet): ReadonlySignal<Bounds> {
  const view = signal(leaflet.getPixelBounds());
  leaflet.on('moveend', () => (view.value = leaflet.getPixelBounds()));
  return view;
}
