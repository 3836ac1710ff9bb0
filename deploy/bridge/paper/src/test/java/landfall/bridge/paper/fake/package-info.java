/**
 * A strict stand-in for Paper and Folia. The test's thread plays each tick thread in turn; every other thread owns
 * nothing. A call on the wrong thread, or one that would block a tick, throws and is recorded, so that catching the
 * exception does not hide it. Calls that always block, such as isChunkGenerated, are not even declared.
 */
package landfall.bridge.paper.fake;
