/** Words for players: the language files, and templates in which users' text stays text. Any thread. */
package landfall.bridge.text;
