package landfall.bridge.teleport;

import landfall.bridge.chunks.Terrain;
import landfall.bridge.link.Answers;
import landfall.bridge.link.Link;
import landfall.bridge.loop.Host;
import landfall.bridge.players.Guests;
import landfall.bridge.players.Histories;
import landfall.bridge.players.Till;
import landfall.bridge.text.Languages;

/** The parts of the bridge that a request calls on. */
public record Parts(
        Host host, Link link, Answers answers, Terrain terrain, Languages languages, Directory directory,
        Guests guests, Histories histories, Till till, Journal journal) {
}
