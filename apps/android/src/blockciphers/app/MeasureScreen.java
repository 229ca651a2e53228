package blockciphers.app;

import android.content.Context;
import android.content.Intent;
import android.webkit.WebView;
import android.widget.Button;
import android.widget.Spinner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Run costbench, and read its report. */
final class MeasureScreen extends Column {
  private final MeasureModel model;
  private final Button start;
  private final Button share = button("Share the record", this::share);

  /** Made only when there is a report, because a web view is slow to start. */
  private WebView page;

  private String shownReport;

  MeasureScreen(Context context, MeasureModel model) {
    super(context);
    this.model = model;
    List<String> titles = new ArrayList<>();
    for (String[] run : MeasureModel.RUNS) {
      titles.add(run[0]);
    }
    Spinner runs = spinner(position -> model.run = position);
    offer(runs, titles, model.run);
    Spinner cores = spinner(position -> model.usesLittleCores = position == 1);
    offer(cores, Arrays.asList("On a big core", "On a little core"), model.usesLittleCores ? 1 : 0);
    start = button("Start", model::measure);
    heading("Time the ciphers on this phone");
    labelled("What", runs);
    labelled("Cores", cores);
    row(start, share);
  }

  void show(boolean isBusy) {
    start.setEnabled(!isBusy);
    share.setEnabled(model.report != null);
    highlight(start, model.report == null);
    highlight(share, true);
    if (model.report != null && !model.report.equals(shownReport)) {
      if (page == null) {
        page = new WebView(getContext());
        addView(page, new LayoutParams(LayoutParams.MATCH_PARENT, 0, 1));
      }
      page.loadDataWithBaseURL(null, model.report, "text/html", "utf-8", null);
      shownReport = model.report;
    }
    if (page != null) {
      page.setVisibility(model.report == null ? INVISIBLE : VISIBLE);
    }
  }

  String nextStep() {
    return model.report == null ? "Press Start. The report will appear here." : "";
  }

  private void share() {
    Intent send =
        new Intent(Intent.ACTION_SEND)
            .setType(RecordProvider.TYPE)
            .putExtra(Intent.EXTRA_STREAM, RecordProvider.URI)
            .addFlags(Intent.FLAG_GRANT_READ_URI_PERMISSION);
    getContext().startActivity(Intent.createChooser(send, "The record, for costbench compare"));
  }
}
