import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Point } from '../api/types.js';
import { showFloor } from '../model/library.js';
import { clearEnds, ends, moveEnd, pointOfEnd, type Spot } from '../model/markers.js';
import { attempt } from '../model/notice.js';
import { geometry, map, mapId, site, subject } from '../model/open-map.js';
import { placeRows, titleOf } from '../model/places.js';
import { budget, chosenBudget, chosenRange, farthest, question, range } from '../model/question.js';
import { replaySearch } from '../model/replay.js';
import { floorTitle } from '../model/site.js';
import { tool } from '../model/tools.js';
import { type End, endsNeeded, TOPICS, type Topic, topic } from '../model/topic.js';
import { movesInUse } from '../model/traveller.js';
import { capitalised, coordinates } from '../model/words.js';
import { AnswerCard } from './answer-card.js';
import { Amount, NumberField, Segments } from './controls.js';
import { FleetControls } from './fleet-controls.js';
import { Icon } from './icon.js';

export function QuestionPanel(): VNode {
  const choose = (choice: Topic): void => {
    topic.value = choice;
    tool.value = 'markers';
  };
  const extent = { max: farthest.value, step: geometry.value?.lengthOf(1) ?? 1 };
  return (
    <section class="question" aria-label="Question">
      <Segments
        bare
        label="Question"
        choices={Object.keys(TOPICS) as Topic[]}
        caption={capitalised}
        value={topic.value}
        onChange={choose}
      />
      <AnswerCard />
      {endsNeeded().map((end) => (
        <EndFields key={`${end} ${subject.value}`} end={end} />
      ))}
      {topic.value === 'route' && <RouteActions />}
      {topic.value === 'fleet' && <FleetControls />}
      {topic.value === 'reach' && (
        <Amount label="Budget" {...extent} value={budget.value} onChange={(cost) => (chosenBudget.value = cost)} />
      )}
      {topic.value === 'sight' && (
        <Amount label="Range" {...extent} value={range.value} onChange={(length) => (chosenRange.value = length)} />
      )}
    </section>
  );
}

/** A marker's position, in the map's units. One that is not on the map yet waits for both numbers. */
function EndFields({ end }: { end: End }): VNode {
  const [half, setHalf] = useState<Partial<Point>>({});
  const spot = ends.value[end];
  const point = pointOfEnd(end) ?? half;
  const move = (change: Partial<Point>): void => {
    const { x, y } = { ...point, ...change };
    const isWhole = x !== undefined && y !== undefined;
    if (isWhole) moveEnd(end, { x, y });
    setHalf(isWhole ? {} : { x, y });
  };
  return (
    <div class="row end-fields">
      <span>
        <span class={`end ${end}`} aria-hidden="true" />
        {capitalised(end)}
      </span>
      {spot && (typeof spot.at === 'string' || spot.map !== mapId.value) ? (
        <SpotName {...spot} />
      ) : (
        (['x', 'y'] as const).map((axis) => (
          <NumberField
            key={axis}
            label={`${capitalised(end)} ${axis}`}
            placeholder={axis}
            whole={map.value?.units === 'cells'}
            value={point[axis]}
            onChange={(value) => move({ [axis]: value })}
          />
        ))
      )}
    </div>
  );
}

function SpotName({ map, at }: Spot): VNode {
  const place = placeRows.value.find((row) => row.map === map && row.feature.name === at)?.feature;
  const name = typeof at === 'string' ? (place ? titleOf(place) : at) : coordinates(at);
  return (
    <span class="spot-name">
      <b>{name}</b>
      {site.value && (
        <button type="button" class="small" aria-label={`Show ${floorTitle(map)}`} onClick={() => showFloor(map)}>
          {floorTitle(map)}
        </button>
      )}
    </span>
  );
}

function RouteActions(): VNode {
  const clear = (): void => {
    clearEnds();
    tool.value = 'markers';
  };
  const isOnCells = question.value?.kind === 'route' && movesInUse.value !== 'any';
  return (
    <div class="actions">
      <button type="button" class="wide" disabled={!isOnCells} onClick={() => attempt(replaySearch)}>
        <Icon name="play" />
        Watch A* search
      </button>
      <button type="button" disabled={!ends.value.start && !ends.value.goal} onClick={clear}>
        Clear
      </button>
    </div>
  );
}
