/** Loads, samples and holds chunks for the workers, within the server's limits. */
package landfall.bridge.chunks;
