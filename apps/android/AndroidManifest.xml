<manifest xmlns:android="http://schemas.android.com/apk/res/android"
    package="blockciphers.app" android:versionCode="1" android:versionName="0.1.0">
    <uses-sdk android:minSdkVersion="21" android:targetSdkVersion="34" />
    <application android:label="blockciphers" android:allowBackup="false"
        android:icon="@android:drawable/ic_lock_lock"
        android:theme="@android:style/Theme.Material.Light.NoActionBar">
        <activity android:name=".MainActivity" android:exported="true"
            android:launchMode="singleTop" android:windowSoftInputMode="stateHidden">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
        <provider android:name=".RecordProvider" android:authorities="blockciphers.app.record"
            android:exported="false" android:grantUriPermissions="true" />
    </application>
</manifest>
