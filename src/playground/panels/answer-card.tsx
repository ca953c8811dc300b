import type { VNode } from 'preact';
import { isAsking, type Outcome, outcome } from '../model/outcome.js';
import { type Topic, topic } from '../model/question.js';
import { explored, exploredShown, isReplaying } from '../model/replay.js';
import { amount, capitalised, count } from './format.js';
import { Prose } from './prose.js';

const PURPOSES: Record<Topic, string> = {
  route: 'The cheapest way from a start to a goal. Click the map twice.',
  reach: 'All the ground that a budget pays for, from a start.',
  flow: 'The next step toward a goal from every cell, to steer a crowd.',
  regions: 'Each colour is an area that the traveller cannot leave. Doors, links and radius count.',
};

export function AnswerCard(): VNode {
  return (
    <div
      class={isAsking.value ? 'answer asking' : 'answer'}
      role="status"
      aria-label="Answer"
      aria-busy={isAsking.value || isReplaying.value}
    >
      {outcome.value ? <Answer {...outcome.value} /> : <p>{PURPOSES[topic.value]}</p>}
    </div>
  );
}

function Answer({ route, reach, flow, problem, milliseconds }: Outcome): VNode {
  const trip = `${amount(Number(milliseconds.toPrecision(2)))} ms round trip`;
  const failure = [route, reach].find((answer) => answer && answer.status !== 'found');
  if (problem) return <Failure title="Refused" detail={problem} />;
  if (failure) return <Failure title={capitalised(failure.status.replace('_', ' '))} detail={failure.message} />;
  if (flow?.unusable.length) return <Failure title="Goal blocked" detail="Move the goal to open ground." />;
  if (reach) return <Figures figures={{ 'Cells in reach': reach.count }} note={trip} />;
  if (route === undefined) return <Figures figures={{}} note={`${PURPOSES.flow} ${trip}.`} />;
  const note = explored.value
    ? `A* expanded ${count(exploredShown.value, 'cell')}`
    : `${route.algorithm === 'index' ? 'From the index' : 'By A*'} · ${trip}`;
  return <Figures figures={{ Cost: route.cost, Length: route.length, Points: route.path.length }} note={note} />;
}

function Figures({ figures, note }: { figures: Record<string, number | null>; note: string }): VNode {
  return (
    <>
      <dl class="figures">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{amount(value ?? 0)}</dd>
          </div>
        ))}
      </dl>
      <p>{note}</p>
    </>
  );
}

function Failure({ title, detail }: { title: string; detail: string | undefined }): VNode {
  return (
    <>
      <strong>{title}</strong>
      <p>
        <Prose text={detail} />
      </p>
    </>
  );
}
