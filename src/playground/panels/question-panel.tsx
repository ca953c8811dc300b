import type { VNode } from 'preact';
import { attempt } from '../model/notice.js';
import { geometry } from '../model/open-map.js';
import { budget, budgetShare, ENDS_NEEDED, type End, ends, question, type Topic, topic } from '../model/question.js';
import { replaySearch } from '../model/replay.js';
import { tool } from '../model/tools.js';
import { AnswerCard } from './answer-card.js';
import { Segments, Slider } from './controls.js';
import { amount, capitalised } from './format.js';
import { Icon } from './icon.js';

export function QuestionPanel(): VNode {
  const choose = (choice: Topic): void => {
    topic.value = choice;
    tool.value = 'place';
  };
  return (
    <section aria-label="Question">
      <Segments
        bare
        label="Question"
        choices={Object.keys(ENDS_NEEDED) as Topic[]}
        caption={capitalised}
        value={topic.value}
        onChange={choose}
      />
      <AnswerCard />
      {ENDS_NEEDED[topic.value].map((end) => (
        <EndFields key={end} end={end} />
      ))}
      {topic.value === 'reach' && <BudgetSlider />}
      {topic.value === 'route' && <RouteActions />}
    </section>
  );
}

/** A marker's position, in the map's units. */
function EndFields({ end }: { end: End }): VNode {
  const grid = geometry.value;
  const cell = ends[end].value;
  const point = cell && grid?.pointOf(cell);
  const move = (axis: 'x' | 'y', value: number): void => {
    if (grid === undefined || !Number.isFinite(value)) return;
    const { x, y } = grid.cellOf({ ...(point ?? grid.pointOf({ x: 0, y: 0 })), [axis]: value });
    ends[end].value = grid.clamp({ x: Math.round(x), y: Math.round(y) });
  };
  return (
    <div class="row end-fields">
      <span>
        <span class={`end ${end}`} aria-hidden="true" />
        {capitalised(end)}
      </span>
      {(['x', 'y'] as const).map((axis) => (
        <input
          key={axis}
          type="number"
          aria-label={`${capitalised(end)} ${axis}`}
          placeholder={axis}
          step={grid?.cellLength}
          value={point?.[axis] ?? ''}
          onChange={({ currentTarget }) => move(axis, currentTarget.valueAsNumber)}
        />
      ))}
    </div>
  );
}

function BudgetSlider(): VNode {
  return (
    <Slider
      label="Budget"
      min={0.01}
      max={1}
      step={0.01}
      value={budgetShare.value}
      shown={amount(budget.value)}
      onChange={(share) => (budgetShare.value = share)}
    />
  );
}

function RouteActions(): VNode {
  const clear = (): void => {
    ends.start.value = ends.goal.value = undefined;
    tool.value = 'place';
  };
  return (
    <div class="actions">
      <button type="button" class="wide" disabled={!question.value} onClick={() => attempt(replaySearch)}>
        <Icon name="play" />
        Watch A* search
      </button>
      <button type="button" disabled={!ends.start.value && !ends.goal.value} onClick={clear}>
        Clear
      </button>
    </div>
  );
}
