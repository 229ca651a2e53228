package blockciphers.app;

import android.content.Context;
import android.graphics.Color;
import android.graphics.Typeface;
import android.view.Gravity;
import android.view.View;
import android.widget.TextView;

/** A screen's title, which is bold and underlined while that screen is open. */
final class Tab extends Column {
  private final TextView title = text();
  private final View underline;

  Tab(Context context, String name, Runnable open) {
    super(context);
    title.setText(name);
    title.setTextSize(16);
    title.setGravity(Gravity.CENTER);
    title.setOnClickListener(view -> open.run());
    addView(title, new LayoutParams(LayoutParams.MATCH_PARENT, pixels(48)));
    underline = new View(context);
    addView(underline, new LayoutParams(LayoutParams.MATCH_PARENT, pixels(3)));
  }

  void show(boolean isOpen) {
    title.setSelected(isOpen);
    title.setTextColor(isOpen ? ACCENT : Color.DKGRAY);
    title.setTypeface(isOpen ? Typeface.DEFAULT_BOLD : Typeface.DEFAULT);
    underline.setBackgroundColor(isOpen ? ACCENT : Color.TRANSPARENT);
  }
}
