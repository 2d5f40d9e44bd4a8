tag: en
kind: Plan overview
file_names: {full: plan-overview, brief: decision-brief}
date: "{0.day} {0:%B %Y}"
colon: ": "
comma: ", "
pause: ", "
semicolon: "; "

degraded: >-
  The report model gave no usable report, so this page was drawn from the record alone.
  It has no comparison of options, plan or list of risks beyond what the speakers said.
faults:
  unreadable: Twice, its reply was not a report that could be read.
  too_long: The talk was too long for it.
  refused: Its provider refused the call.
  failed: The call to it failed.
rewrite_offer: The writer can be asked to draw it again, with no new talk.
small_model: >-
  A small local model wrote this. It is for trying things out: do not base a decision on it.
  For a real report, set `ROUNDTABLE_MODEL` to a model's LiteLLM name and `ROUNDTABLE_API_KEY` to your key.
no_seat_heard: No seat spoke before the talk ended, so nothing here was debated.
unfound_notice: "Figures that appear in no turn, source or word of the requester's: "

request: The request
what_if: This is a what-if. It goes on from turn {} of another talk.
what_if_anew: This is a what-if on another talk, held from the start.
own_words: In the requester's own words
supposing: " It supposes: "
left_the_table: "{} (no longer at the table)"
outcome: Outcome
agreement: Agreement
seats_heard: Seats heard
share: "{} of {}"
cycles: Rounds

recommendation: Recommendation
reasons: Why
summing_up: The leader's summing-up
no_summing_up: The talk ended without a final summing-up, so there is no recommendation.
last_words: The leader's last words
objections: Objections that still stand
no_reason: No reason was given.

vote: Vote
tally:
  agree: ["{} agrees", "{} agree"]
  reserve: ["{} with a reservation", "{} with reservations"]
  object: ["{} objects", "{} object"]
  none: ["{} with no ballot", "{} with no ballot"]
none_taken: No vote was taken
not_voted: The seats did not vote on this advice. Any position below was stated during the talk.
voted_on: Voted on
proposal: Proposal
last_proposal: The leader's last proposal
reservation: "{}, with a reservation"
ballot: Ballot of {}
no_ballot: No ballot

options: Options compared
name: Option
pros: For
cons: Against
cost: Cost or effort
chosen: Recommended

plan: Plan
action: Step
owner: Owner
timing: Timing
done_when: Done when

risks: Risks
risk: Risk
likelihood: Likelihood
impact: Impact
mitigation: Mitigation
level: {low: Low, medium: Medium, high: High}

matrix: Risk matrix
matrix_corner: Likelihood ↓ Impact →
risk_number: Risk {}

numbers: Side by side
chart: Chart
item: Item
value: Value
timeline: Timeline
when: When
what: Milestone
as_table: As a table

basis: Rests on
inferred: Closest match
no_basis: No turn or source was found for this.
doubt: " [not in the record]"
notes: {computed: " [calc.]", estimate: " [est.]", miscited: " [not in the source cited]", corrected: " [should be {}]"}
tags: {computed: calc., estimate: est.}
origins: {given: Given, computed: Computed, estimate: A speaker's estimate}
key: >-
  Figures: an underlined one with no tag was given by the requester or a source; {} was computed or checked by code;
  {} is only a speaker's estimate. One that is in none of these is marked as such.
plain_key: >-
  Figures: one with no tag was given by the requester or a source; {} was computed or checked by code;
  {} is only a speaker's estimate. One that is in none of these is marked as such.
miscited_notice: "Figures that are not in the source cited for them: "
own_sum: a sum in this report
not_there: Not in the source cited
figures: Where the figures come from
figures_note: >-
  Code looked for each figure, by its value, in the request, the turns and the sources.
  That a figure was said does not make it right.
figure: Figures
appears: Found in
nowhere: Not in the record

worksheet: Worksheet
worksheet_says: The worksheet says
sheet:
  advice_for: "The recommendation goes against the worksheet: it is to go ahead, though {} comes to {}."
  advice_against: "The recommendation goes against the worksheet: it is not to go ahead, though {} comes to {}."
  decides: "What decides is {}, which comes to {}. Above zero speaks for going ahead."
  ranges: >-
    The ranges are estimates. Each input is drawn independently of the others, so the odds leave out
    that things may go wrong together.
  swings: What moves {} most
  swings_note: Each bar runs from an input's low end to its high end, with the others held. The dashed line is zero.
  swing_heads: [Input, Range, Result at its low end, Result at its high end, The advice flips at]
  distribution: Where {} may land
  odds_heads: [Outcome, Value]
  odds: [Chance above zero, 1 in 10 is below, The middle, 1 in 10 is above]
  below: "Below zero: {}"
  above: "Above zero: {}"
  span: "{} to {}"
  inputs: Inputs
  input_heads: [Input, Value, Range, Basis, Set by]
  formulas: Formulas
  formula_heads: [Line, Formula, Result]
  row: "{} in period 1; {} in period {}"

sources: Sources
source: Source {}
place: {page: "page {}", slide: "slide {}", sheet: "sheet {}"}
none: None
sources_cited: "{} cited"
no_source: No source was consulted. This report rests on the requester's words and on what the models know.
none_cited: The speakers were shown passages, but none was cited.
consulted: Passages shown to the speakers
attached: Documents attached
read_whole: read whole
read_in_part: "read in part (its outline, its best passages, and what the seats looked up)"
in_part_notice: "Too long to be read whole, and so read in part: "
warnings_notice: "Something was left out of these files, or may be misread: "
query: Query

ledger: The leader's last ledger
as_of: As of
settled: Settled
open: Still open
changes: Who changed their mind

files: Files that the seats wrote
guest_comment: Comment of {}, a guest

answers: What the requester added
assumptions: Assumptions
open_questions: Open questions

seats: What each seat said
position: Position
stance: {agree: Agrees, reserve: Has reservations, object: Objects}
none_on_last: No position on the last proposal
no_position: Stated no position
silent: Never spoke

why_ended: Why the talk ended
ended:
  consensus: Consensus
  dissent: Closed with dissent
  no_vote: Closed with no vote
  max_cycles: Stopped at the round limit
  stalled: Stalled
  budget: Stopped at the budget
  user: Ended by the requester
  leader_failed: Stopped when the leader failed
ending:
  consensus: The leader closed the talk, and no seat at the table objected.
  dissent: The leader closed the talk while at least one seat still objected. The table did not agree.
  no_vote: The leader closed the talk, but too few seats gave a ballot that could be read. No consensus was declared.
  max_cycles: The talk reached its limit of rounds before the leader closed it. No consensus was declared.
  stalled: >-
    The leader gave the same seats the same tasks three rounds running, so the talk was stopped.
    No consensus was declared.
  budget: The talk used up its budget before it came to an end. No consensus was declared.
  user: The requester asked to end the talk and draw the report. No consensus was declared.
  leader_failed: >-
    The leader gave no usable decision in three tries, so the talk was stopped. No consensus was declared.
measure: >-
  Agreement, {}%, is the mean of the seats' last positions: agreeing counts 100, reservations 50,
  and an objection or no position 0. Short of consensus it is at most 99%.
reserved: Seats with reservations
unheard: Seats that never spoke

record: "Appendix: the full record"
turn: Turn {}
cycle: Round {}
requester: Requester
task: Task
called_on: Called on
question: Question
failed: Gave no usable reply.
truncated: This turn was cut off before its end.

footer: Written by AI agents at a Roundtable. Check the figures before you act on them.
model: Model

brief:
  kind: Decision brief
  question: The question
  what_if: This is a what-if. Its advice may rest on suppositions, which the full report names.
  degraded: No report was written, so this is the leader's own advice, as the talk left it.
  small_model: A small local model wrote this. Do not base a decision on it.
  figures: The figures that decide
  figure_heads: [Input, Value, Range, The advice flips at]
  risks: Main risks
  steps: Next steps
  unverified: " [unverified]"
  key: "{} marks an estimate, and {} a figure that was found in no source."
  footer: Written by AI agents at a Roundtable, and not by a person. Check the figures before you act on them.

decision:
  title: "Earlier decision: {}"
  decided_on: Decided on
  choice: What was chosen
  note: Why
  outcome: What really happened
  no_outcome: Not recorded yet.
  advice: What the table had advised
  forecasts: Expected and actual
  forecast_parts: ["expected {}", "range {}", "actual {}", "with the actual inputs {}"]
  outside: outside the range
