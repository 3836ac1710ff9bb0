/** What the bridge knows of players: who is here, their ranks, their cooldowns and their money. */
package landfall.bridge.players;
