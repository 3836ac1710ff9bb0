/** The API for other plugins. It keeps working from one release to the next. */
package landfall.bridge.api;
