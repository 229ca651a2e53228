<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="blockciphers">
    <uses-sdk android:minSdkVersion="21" />
</manifest>
