from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from annotation.models import DOCUMENT_NAME_LENGTH
from projects.models import NAME_LENGTH

LARGEST_UPLOAD = 500 * 1024 * 1024


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        files = [forms.FileField.clean(self, file, initial) for file in data or [None]]
        if sum(file.size for file in files) > LARGEST_UPLOAD:
            raise forms.ValidationError(f"Upload at most {LARGEST_UPLOAD >> 20} MB at a time.")
        return files


class PasteForm(forms.Form):
    name = forms.CharField(max_length=DOCUMENT_NAME_LENGTH, required=False, help_text="Optional.")
    text = forms.CharField(strip=False, widget=forms.Textarea({"rows": 9, "dir": "auto"}))

    def clean_text(self) -> str:
        # Browsers send every line end in a text box as CRLF, whatever was pasted.
        return self.cleaned_data["text"].replace("\r\n", "\n")


class UploadForm(forms.Form):
    uploads = ManyFilesField(
        label="Files",
        allow_empty_file=True,
        help_text="A .txt file is one document. A corpus file (.jsonl) has one a line, with any annotations.",
    )
    round = forms.CharField(
        label="Round for the annotations",
        max_length=NAME_LENGTH,
        required=False,
        help_text="Only for files with annotations. A round of this name is created if there is none.",
    )
    new_version = forms.BooleanField(
        label="Put that round under a new guideline version",
        required=False,
        help_text="Choose this if the annotators followed another guideline, or used other categories.",
    )


class PredictionsForm(forms.Form):
    program = forms.CharField(
        label="Name of the program", max_length=NAME_LENGTH, help_text="Its earlier predictions are replaced."
    )
    uploads = ManyFilesField(label="File")
