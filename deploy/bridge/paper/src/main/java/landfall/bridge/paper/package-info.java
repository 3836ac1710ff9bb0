/**
 * Runs the bridge in Paper and Folia, from 1.20.6 on. It translates, and decides nothing.
 *
 * <p>It uses only the schedulers that the two servers share, and only members whose descriptors are the same in every
 * supported version. Biome was once an enum and is now an interface, so it is only ever read as a Keyed; sounds are
 * named by string.
 */
package landfall.bridge.paper;
