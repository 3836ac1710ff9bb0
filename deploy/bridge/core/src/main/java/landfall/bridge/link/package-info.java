/** Carries messages between the bridge and the workers, and knows whether any worker is there. */
package landfall.bridge.link;
