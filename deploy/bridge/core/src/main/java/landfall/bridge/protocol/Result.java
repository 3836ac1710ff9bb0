package landfall.bridge.protocol;

import com.google.gson.annotations.SerializedName;

/** The four ways in which a request ends. */
public enum Result {
    @SerializedName("arrived") ARRIVED,
    @SerializedName("busy") BUSY,
    @SerializedName("failed") FAILED,
    @SerializedName("cancelled") CANCELLED
}
