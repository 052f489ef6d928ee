import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.RDFDocumentFormat;
import org.semanticweb.owlapi.io.RDFParserMetaData;
import org.semanticweb.owlapi.model.OWLDocumentFormat;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Loads each file with OWLAPI, as Protégé does, and prints what it found: file, key and value on each line. */
public class Inspect {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            OWLOntology ontology = OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(new File(file));
            OWLDocumentFormat format = ontology.getFormat();
            print(file, "format", format.getKey());
            ontology.axioms().forEach(axiom -> print(file, "axiom", axiom));
            ontology.importsDeclarations().forEach(iri -> print(file, "import", iri));
            new OWL2DLProfile().checkOntology(ontology).getViolations().forEach(fault -> print(file, "violation", fault));
            if (format instanceof RDFDocumentFormat) {
                format.getOntologyLoaderMetaData().ifPresent(found ->
                    ((RDFParserMetaData) found).getUnparsedTriples().forEach(triple -> print(file, "unparsed", triple)));
            }
        }
    }

    private static void print(String file, String key, Object value) {
        System.out.println(file + "\t" + key + "\t" + value.toString().replace("\n", "\\n").replace("\r", "\\r"));
    }
}
