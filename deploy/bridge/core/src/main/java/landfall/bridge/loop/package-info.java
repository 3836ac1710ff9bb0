/**
 * The bridge thread, which owns the bridge's state. Unless a class or a method says otherwise, it runs there. Tick
 * threads do brief, guarded work and post the result back.
 */
package landfall.bridge.loop;
