import type { ComponentChildren, VNode } from 'preact';
import type { Point } from '../api/types.js';
import { adviceOn, adviceOnPlan, wordOnSnap } from '../model/advice.js';
import { walks } from '../model/directions.js';
import { fleet } from '../model/fleet.js';
import { reload } from '../model/follow.js';
import { isAsking, type Outcome, outcome } from '../model/outcome.js';
import { explored, exploredShown, isReplaying } from '../model/replay.js';
import { TOPICS, topic } from '../model/topic.js';
import { amount, capitalised, count } from '../model/words.js';
import { Prose } from './prose.js';

export function AnswerCard(): VNode {
  return (
    <div
      class={isAsking.value ? 'answer asking' : 'answer'}
      role="status"
      aria-label="Answer"
      aria-busy={isAsking.value || isReplaying.value}
    >
      {outcome.value ? <Answer {...outcome.value} /> : <NoQuestion />}
    </div>
  );
}

function NoQuestion(): VNode {
  if (fleet.value?.request.agents.length !== 0) return <p>{TOPICS[topic.value].purpose}</p>;
  return <Failure title="No room for a fleet" detail={adviceOn(fleet.value.status) ?? 'Drag A to wider ground.'} />;
}

function Answer(answer: Outcome): VNode {
  const { route, reach, flow, sight, plan, problem } = answer;
  if (problem) {
    return (
      <Failure title="No answer" detail={problem}>
        <button type="button" onClick={reload}>
          Ask again
        </button>
      </Failure>
    );
  }
  if (plan && plan.status !== 'found') return <Failure title="No plan" detail={adviceOnPlan(plan.status)} />;
  const verdict = route ?? reach ?? sight;
  const status = verdict?.status ?? flow?.unusable.map(({ reason }) => `goal_${reason}`).at(0) ?? 'found';
  const snapped: { from?: Point; to?: Point } = (route ?? reach)?.snapped ?? { to: flow?.snapped?.[0]?.point };
  return (
    <>
      {status === 'found' ? (
        <Success {...answer} />
      ) : (
        <Failure title={capitalised(status.replaceAll('_', ' '))} detail={adviceOn(status) ?? verdict?.message} />
      )}
      {snapped.from && <p class="moved">{wordOnSnap('start', snapped.from)}</p>}
      {snapped.to && <p class="moved">{wordOnSnap('goal', snapped.to)}</p>}
    </>
  );
}

function Success({ route, reach, sight, plan, milliseconds }: Outcome): VNode {
  const trip = `${amount(Number(milliseconds.toPrecision(2)))} ms round trip`;
  if (reach) return <Figures figures={{ 'Cells in reach': reach.count }} note={trip} />;
  if (sight) return <Figures figures={{ 'Cells in sight': sight.count }} note={trip} />;
  if (plan) {
    const arrived = plan.agents.filter(({ status }) => status === 'found').length;
    const delay = plan.lowerBound ? amount((100 * (Number(plan.cost) - plan.lowerBound)) / plan.lowerBound) : 0;
    const figures = { Robots: plan.agents.length, Arrive: arrived, 'All done at': plan.makespan };
    return <Figures figures={figures} note={`No collisions, and ${delay}% slower than each alone.`} />;
  }
  if (route === undefined) return <p>{`${TOPICS.flow.purpose} ${trip}.`}</p>;
  const method = route.exact ? 'The shortest line' : route.algorithm === 'astar' ? 'By A*' : 'From the index';
  const note = explored.value ? `A* expanded ${count(exploredShown.value, 'cell')}` : `${method} · ${trip}`;
  const extent = 'parts' in route ? { Rides: walks.value.length - 1 } : { Points: route.path.length };
  return <Figures figures={{ Cost: route.cost, Length: route.length, ...extent }} note={note} />;
}

function Figures({ figures, note }: { figures: Record<string, number | null | undefined>; note: string }): VNode {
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

function Failure(props: { title: string; detail: string | undefined; children?: ComponentChildren }): VNode {
  return (
    <>
      <strong>{props.title}</strong>
      <p>
        <Prose text={props.detail} />
      </p>
      {props.children}
    </>
  );
}
