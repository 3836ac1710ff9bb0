package landfall.bridge.link;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Set;
import landfall.bridge.loop.Loop;
import landfall.bridge.protocol.Head;
import landfall.bridge.protocol.Report.Completion;
import landfall.bridge.protocol.Sample;
import landfall.bridge.protocol.Status;

/** Remembers which commands are running and how they ended, so that a second copy does no work. */
public final class Answers {
    private static final int MAX_ANSWERS = 16_384;
    private static final long MAX_WEIGHT = 32 << 20;
    /** A worker may stamp each copy afresh, so an answer outlives the first copy's time to live. */
    private static final long LINGER_MS = 5_000;

    private final Loop loop;
    private final Link link;
    private final Set<String> running = new HashSet<>();
    private final LinkedHashMap<String, Answer> answers = new LinkedHashMap<>();
    private long weight;

    /** With no completion, copies get no answer. */
    private record Answer(Completion completion, long until) {
        long weight() {
            if (completion == null) {
                return 0;
            }
            long biomes = completion.biomes() == null ? 0 : 64L * completion.biomes().size();
            Sample sample = completion.sample();
            return biomes + (sample == null ? 0 : sample.blocks().runs().length());
        }
    }

    public Answers(Loop loop, Link link) {
        this.loop = loop;
        this.link = link;
    }

    /** Says whether a command is running, or has ended. */
    public boolean seen(Head head) {
        return running.contains(head.id()) || answers.containsKey(head.id());
    }

    /** Sends a command's completion again, and says whether it had one. */
    public boolean repeat(Head head) {
        Answer answer = answers.get(head.id());
        return answer != null && answer.completion() != null && link.send(answer.completion());
    }

    public void begin(Head head) {
        running.add(head.id());
    }

    /** Ends a command with a completion, which is sent. */
    public void complete(Head head, Completion completion) {
        if (link.send(completion)) {
            remember(head, completion);
        } else {
            complete(head, Completion.of(head, Status.FAILED, "the answer is too large for one message"));
        }
    }

    /** Ends a command that has no completion: a move that was replaced, or whose request has an outcome. */
    public void settle(Head head) {
        remember(head, null);
    }

    private void remember(Head head, Completion completion) {
        running.remove(head.id());
        Answer answer = new Answer(completion, Math.max(head.expiry(), loop.now() + LINGER_MS));
        Answer earlier = answers.put(head.id(), answer);
        weight += answer.weight() - (earlier == null ? 0 : earlier.weight());
        forgetOld();
    }

    /** Drops the answers that are no longer needed, and the oldest of too many. */
    public void forgetOld() {
        while (!answers.isEmpty() && (answers.size() > MAX_ANSWERS || weight > MAX_WEIGHT
                || answers.firstEntry().getValue().until() < loop.now())) {
            weight -= answers.pollFirstEntry().getValue().weight();
        }
    }
}
