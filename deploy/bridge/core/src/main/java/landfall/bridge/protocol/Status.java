package landfall.bridge.protocol;

import com.google.gson.annotations.SerializedName;

/** How a command ended. */
public enum Status {
    @SerializedName("ok") OK,
    @SerializedName("unfinished") UNFINISHED,
    @SerializedName("limit") LIMIT,
    @SerializedName("failed") FAILED,
    @SerializedName("written-off") WRITTEN_OFF,
    @SerializedName("changed") CHANGED,
    @SerializedName("vetoed") VETOED,
    @SerializedName("closed") CLOSED
}
